/// Which group, such as a speaker, each row belongs to.
///
/// ```
/// use affect_core::Groups;
///
/// let speakers = Groups::new(&["mia", "abe", "mia"]);
/// assert_eq!(speakers.ids(), [1, 0, 1]);
/// assert_eq!(speakers.members(), [vec![1], vec![0, 2]]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Groups {
    ids: Vec<usize>,
    count: usize,
}

impl Groups {
    /// Groups from the name of each row's group. They are numbered from 0 in the names' sorted order.
    pub fn new<T: Ord>(names: &[T]) -> Self {
        let mut distinct: Vec<&T> = names.iter().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let ids = names.iter().map(|name| distinct.partition_point(|&other| other < name)).collect();
        Self { ids, count: distinct.len() }
    }

    /// The number of each row's group.
    pub fn ids(&self) -> &[usize] {
        &self.ids
    }

    /// How many groups there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rows of each group, in order.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.count];
        for (row, &id) in self.ids.iter().enumerate() {
            members[id].push(row);
        }
        members
    }
}
