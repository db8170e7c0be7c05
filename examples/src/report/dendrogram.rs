use super::Page;

const BASELINE: f64 = 250.0;

/// Draws the last merges of a linkage matrix, from the root down.
struct Drawing<'a> {
    linkage: &'a [[f64; 4]],
    leaves: usize,
    leaves_drawn: usize,
    svg: String,
}

impl Drawing<'_> {
    /// Draws a cluster and all below it, and returns where its stem starts.
    fn draw(&mut self, cluster: usize) -> (f64, f64) {
        let points = self.linkage.len() + 1;
        let first_shown = points - self.leaves;
        match cluster.checked_sub(points) {
            Some(merge) if merge >= first_shown => {
                let [left, right, ..] = self.linkage[merge];
                let ((x0, y0), (x1, y1)) = (self.draw(left as usize), self.draw(right as usize));
                let y = BASELINE * (1.0 - (merge - first_shown + 1) as f64 / self.leaves as f64);
                self.svg += &format!("<path class=\"line\" d=\"M{x0:.1} {y0:.1}V{y:.1}H{x1:.1}V{y1:.1}\"/>\n");
                ((x0 + x1) / 2.0, y)
            }
            merge => {
                let size = merge.map_or(1.0, |merge| self.linkage[merge][3]);
                let x = 760.0 * (self.leaves_drawn as f64 + 0.5) / self.leaves as f64;
                self.leaves_drawn += 1;
                self.svg += &format!("<text x=\"{x:.1}\" y=\"264\" class=\"middle\">{size}</text>\n");
                (x, BASELINE)
            }
        }
    }
}

impl Page {
    /// Adds the top of a dendrogram in SciPy's form, down to `leaves` clusters.
    ///
    /// Height is the order of the merges, since a later GLR merge can cost less than an earlier one.
    pub fn dendrogram(&mut self, title: &str, linkage: &[[f64; 4]], leaves: usize) {
        let leaves = leaves.clamp(1, linkage.len() + 1);
        let mut drawing = Drawing { linkage, leaves, leaves_drawn: 0, svg: String::new() };
        drawing.draw(2 * linkage.len());
        let caption = format!("{title} (higher merges came later; each leaf shows its number of rows)");
        self.figure(&caption, &format!("<svg viewBox=\"0 0 760 276\" class=\"s0\">{}</svg>", drawing.svg));
    }
}
