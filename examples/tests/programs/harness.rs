use std::path::Path;
use std::process::Command;

/// A command that runs the example program `name`.
pub fn program(name: &str) -> Command {
    let test = std::env::current_exe().unwrap();
    let profile = test.ancestors().nth(2).unwrap();
    let path = profile.join("examples").join(name).with_extension(std::env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is not built; run `cargo build --examples` first", path.display());
    Command::new(path)
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The message of a command that must fail plainly, without a panic.
#[track_caller]
pub fn fails(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?} ended with {}: {message}", output.status);
    message
}

/// The command that a `line` of a program's name and its arguments stands for, in `folder`.
pub fn command(folder: impl AsRef<Path>, line: &str) -> Command {
    let (name, arguments) = line.split_once(' ').unwrap();
    let mut command = program(name);
    command.current_dir(folder).args(arguments.split(' '));
    command
}
