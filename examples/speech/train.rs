use std::io::Write;
use std::path::PathBuf;

use affect_core::check_model_output;
use affect_examples::{Bars, Table};
use affect_speech::prelude::*;
use anyhow::Result;

use crate::inputs;
use crate::trainer::TrainingOptions;

/// Trains a model on a table of labelled recordings, and saves it
#[derive(clap::Args)]
pub struct Train {
    /// Has the columns `path`, `label` and, if known, `speaker`
    table: PathBuf,
    /// The file to write
    model: PathBuf,
    #[command(flatten)]
    training: TrainingOptions,
}

impl Train {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        check_model_output(&self.model)?;
        let bars = Bars::new();
        let trainer = self.training.prepare(&self.table, &bars)?;
        let weights = inputs::weights(&trainer.rows);
        let context = bars.context().with_weights(&weights);
        let model = trainer.fit_with(&Vec::from_iter(0..weights.len()), &inputs::labels(&trainer.rows), &context)?;
        model.save(&self.model)?;
        bars.clear();

        let mut table = Table::new(format!("Saved {}", self.model.display()), ["class", "recordings"]);
        for (class, count) in model.classes().iter().zip(model.classes().counts()) {
            table.row(class, [count]);
        }
        Ok(write!(out, "{table}")?)
    }
}
