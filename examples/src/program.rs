use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

/// Runs a program with its standard output. A failure becomes a plain message and exit status 1.
///
/// A reader that closes the pipe early, as `head` does, is no failure.
pub fn run(program: impl FnOnce(&mut dyn Write) -> Result<()>) -> ExitCode {
    let mut out = io::stdout();
    match program(&mut out).and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            warn(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// Writes a line to standard error.
pub fn warn(message: impl Display) {
    // There is nowhere left to report a failure of standard error.
    _ = writeln!(io::stderr(), "{message}");
}

/// Refuses, before any long work, an `output` that cannot be written or that would replace one of the `inputs`.
pub fn check_output(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    if output.is_dir() {
        bail!("{} is a folder; name a file to write", output.display());
    }
    if let Some(folder) = std::path::absolute(output)?.parent().filter(|folder| !folder.is_dir()) {
        bail!("{} cannot be written: there is no folder {}", output.display(), folder.display());
    }
    if let Ok(target) = output.canonicalize()
        && inputs.into_iter().any(|input| input.as_ref().canonicalize().is_ok_and(|input| input == target))
    {
        bail!("{} is an input, and writing the output there would destroy it", output.display());
    }
    Ok(())
}
