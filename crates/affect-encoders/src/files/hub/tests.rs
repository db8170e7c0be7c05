use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use affect_core::Progress;
use tempfile::TempDir;

use super::*;

const NAME: &str = "owner/model";
const COMMIT: &str = "200 OK\r\nx-repo-commit: abc123\r\ncontent-length: 2\r\n\r\n";
const FILE: &str = "200 OK\r\ncontent-length: 5\r\n\r\nhello";
const ABSENT: &str = "404 Not Found\r\ncontent-length: 0\r\n\r\n";

/// A hub on this machine that gives some answers in turn and hangs up on any further request, and an empty cache.
struct Mock {
    endpoint: String,
    requests: Receiver<String>,
    home: TempDir,
}

impl Mock {
    fn new(answers: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let answers = answers.iter().map(|answer| answer.replacen("\r\n", "\r\nconnection: close\r\n", 1));
        let (mut answers, (sender, requests)) = (answers.collect::<Vec<_>>().into_iter(), mpsc::channel());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                sender.send(lines.collect::<Vec<_>>().join("\n")).unwrap();
                if let Some(answer) = answers.next() {
                    stream.write_all(format!("HTTP/1.1 {answer}").as_bytes()).unwrap();
                }
            }
        });
        Self { endpoint, requests, home: tempfile::tempdir().unwrap() }
    }

    fn open<'a>(&self, variables: &[(&str, &str)], context: Context<'a>) -> Result<Snapshot<'a>> {
        let own = [("HF_ENDPOINT", self.endpoint.as_str()), ("HF_HOME", self.home.path().to_str().unwrap())];
        Snapshot::open(hub(&[&own, variables].concat()), NAME, context)
    }

    fn find(&self, variables: &[(&str, &str)], file: &str) -> Result<Option<PathBuf>> {
        self.open(variables, Context::new())?.find(file)
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.home.path().join("hub/models--owner--model").join(path)
    }
}

fn hub(variables: &[(&str, &str)]) -> Hub {
    Hub::new(|wanted| variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.into())).unwrap()
}

#[test]
fn files_and_absences_are_cached_in_the_usual_layout_and_asked_for_once() {
    let mock = Mock::new(&[COMMIT, FILE, ABSENT]);
    for _ in 0..2 {
        assert_eq!(mock.find(&[], "a/b.json").unwrap(), Some(mock.cached("snapshots/abc123/a/b.json")));
        assert_eq!(mock.find(&[], "c.json").unwrap(), None);
    }
    let contents = ["refs/main", "snapshots/abc123/a/b.json", ".no_exist/abc123/c.json"]
        .map(|path| fs::read_to_string(mock.cached(path)).unwrap());
    assert_eq!(contents, ["abc123", "hello", ""]);
    let requests: Vec<_> =
        mock.requests.try_iter().map(|head| head.split(" HTTP").next().unwrap().to_owned()).collect();
    let expected = [
        "HEAD /owner/model/resolve/main/config.json",
        "GET /owner/model/resolve/abc123/a/b.json",
        "GET /owner/model/resolve/abc123/c.json",
    ];
    assert_eq!(requests, expected);
}

#[test]
fn offline_mode_asks_nothing_and_never_takes_an_uncached_file_for_an_absent_one() {
    let (mock, offline) = (Mock::new(&[COMMIT, FILE]), [("HF_HUB_OFFLINE", "True")]);
    assert!(mock.find(&offline, "a").unwrap_err().to_string().contains("HF_HUB_OFFLINE is set"));
    mock.find(&[("HF_HUB_OFFLINE", "0")], "a").unwrap();
    assert!(mock.find(&offline, "a").unwrap().is_some());
    assert!(matches!(mock.find(&offline, "b"), Err(Error::Offline { .. })));
    assert_eq!(mock.requests.try_iter().count(), 2);
}

#[test]
fn a_hub_that_fails_gives_a_message_with_the_remedy() {
    for (answers, words) in [
        (&[][..], "If this machine is offline"),
        (&[ABSENT], "no such model, and no folder"),
        (&["401 Unauthorized\r\n\r\n"], "needs HF_TOKEN"),
        (&["200 OK\r\n\r\n"], "did not come from a model hub"),
        (&[COMMIT, "503 Service Unavailable\r\n\r\n"], "503"),
    ] {
        let message = Mock::new(answers).find(&[], "a").unwrap_err().to_string();
        assert!(message.contains(words) && message.contains(NAME), "{message}");
    }
}

#[test]
fn a_broken_or_cancelled_download_leaves_nothing_behind() {
    let mock = Mock::new(&[COMMIT, "200 OK\r\ncontent-length: 9\r\n\r\nhello", FILE]);
    assert!(mock.find(&[], "a").unwrap_err().to_string().contains("broke off after 5 bytes"));
    let cancel = |at: Progress<'_>| {
        assert_eq!((at.stage, at.total), ("downloading a", 5));
        ControlFlow::Break(())
    };
    let cancelled = mock.open(&[], Context::new().with_progress(&cancel)).unwrap().find("a");
    assert!(matches!(cancelled, Err(Error::Core(affect_core::Error::Cancelled))));
    assert_eq!(fs::read_dir(mock.cached("snapshots/abc123")).unwrap().count(), 0);
}

#[test]
fn the_token_comes_from_the_variable_or_the_file_and_does_not_reach_another_host() {
    let storage = Mock::new(&[FILE]);
    let other_host = storage.endpoint.replace("127.0.0.1", "localhost");
    let redirect = format!("302 Found\r\nlocation: {other_host}blob\r\ncontent-length: 0\r\n\r\n");
    let mock = Mock::new(&[COMMIT, FILE, &redirect]);
    fs::write(mock.home.path().join("token"), "from-file\n").unwrap();
    mock.find(&[], "a").unwrap();
    assert!(mock.requests.try_iter().last().unwrap().contains("Bearer from-file"));
    assert!(mock.find(&[("HF_TOKEN", "from-variable")], "b").unwrap().is_some());
    assert!(mock.requests.recv().unwrap().contains("Bearer from-variable"));
    assert!(!storage.requests.recv().unwrap().contains("Bearer"));
}

#[test]
fn the_cache_is_where_the_other_clients_keep_it() {
    let variables = [("HF_HUB_OFFLINE", "1"), ("XDG_CACHE_HOME", "/x"), ("HF_HOME", "~/h"), ("HF_HUB_CACHE", "/c")];
    let home = std::env::home_dir().unwrap();
    let expected = [home.join(".cache/huggingface/hub"), "/x/huggingface/hub".into(), home.join("h/hub"), "/c".into()];
    assert_eq!([1, 2, 3, 4].map(|count| hub(&variables[..count]).cache), expected);
}
