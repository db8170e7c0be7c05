use crate::harness::{program, succeeds};

fn first_words(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn the_built_in_texts_show_each_emotion() {
    let output = succeeds(&mut program("quickstart"));
    assert_eq!(first_words(&output), ["joy", "anger", "sadness", "fear", "surprise", "disgust", "neutral"]);
}

#[test]
fn each_argument_gets_a_line() {
    let output = succeeds(program("quickstart").args(["-- so happy --", ""]));
    assert_eq!(first_words(&output), ["joy", "no"]);
}
