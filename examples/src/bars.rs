use std::fmt;
use std::ops::ControlFlow;

use affect_core::{Context, Progress, ProgressFn};
use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar on standard error that follows the current stage. It shows only on a terminal.
pub struct Bars {
    bar: ProgressBar,
    callback: Box<ProgressFn<'static>>,
}

impl Bars {
    /// A bar that appears with the first report.
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}").expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style);
        let shown = bar.clone();
        let callback = move |at: Progress<'_>| {
            if shown.message() != at.stage {
                shown.reset();
                shown.set_message(at.stage.to_owned());
            }
            shown.set_length(at.total as u64);
            shown.set_position(at.done as u64);
            ControlFlow::Continue(())
        };
        Self { bar, callback: Box::new(callback) }
    }

    /// A context that reports to this bar.
    pub fn context(&self) -> Context<'_> {
        Context::new().with_progress(&*self.callback)
    }

    /// Takes the bar off the screen, until the next stage, so that results can be printed.
    pub fn clear(&self) {
        self.bar.finish_and_clear();
        self.bar.set_message("");
    }
}

impl Default for Bars {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        self.clear();
    }
}

impl fmt::Debug for Bars {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bars").finish_non_exhaustive()
    }
}
