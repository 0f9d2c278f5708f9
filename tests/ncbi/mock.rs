use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::support::Scratch;

#[derive(Clone)]
pub(super) struct Request {
    pub(super) path: String,
    pub(super) form: HashMap<String, String>,
    /// The start of a `Range`.
    pub(super) from: Option<usize>,
    pub(super) time: Instant,
}

pub(super) enum Reply {
    Whole(u16, Vec<u8>),
    /// The connection drops halfway through.
    Broken(Vec<u8>),
}

pub(super) fn ok(body: impl Into<Vec<u8>>) -> Reply {
    Reply::Whole(200, body.into())
}

pub(super) struct Mock {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// `answer` is also told how many earlier requests had the same path.
    pub(super) fn new(answer: impl Fn(&Request, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = mock.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read(&stream);
                let earlier = requests.lock().unwrap().iter().filter(|other| other.path == request.path).count();
                requests.lock().unwrap().push(request.clone());
                let (status, sent, body) = match answer(&request, earlier) {
                    Reply::Whole(status, body) => (status, body.len(), body),
                    Reply::Broken(body) => (200, body.len() / 2, body),
                };
                let head = format!(
                    "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nRetry-After: 0\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
            }
        });
        mock
    }

    pub(super) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub(super) fn command(&self, scratch: &Scratch, arguments: &[&str]) -> Command {
        let mut command = scratch.command(arguments);
        for name in ["POSTIL_EUTILS_URL", "POSTIL_PUBMED_URL", "POSTIL_MESH_URL"] {
            command.env(name, &self.url);
        }
        command.env("NO_PROXY", "*").env("NCBI_API_KEY", "secret123");
        command
    }

    /// Whether it succeeded, and all that it printed.
    pub(super) fn run(&self, scratch: &Scratch, arguments: &[&str]) -> (bool, String) {
        let done = self.command(scratch, arguments).output().unwrap();
        let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(!said.contains("secret123"), "the key was printed: {said}");
        (done.status.success(), said)
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let number = |prefix: &str| {
        head.iter().find_map(|line| line.to_lowercase().strip_prefix(prefix)?.trim_end_matches('-').parse().ok())
    };
    let mut body = vec![0; number("content-length: ").unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    let (path, form) =
        (head[0].split(' ').nth(1).unwrap().into(), form_urlencoded::parse(&body).into_owned().collect());
    Request { path, form, from: number("range: bytes="), time: Instant::now() }
}

/// Invented records, each with a PMID, a title and one heading.
pub(super) fn articles<'a>(records: impl IntoIterator<Item = (u32, &'a str, &'a str)>, more: &str) -> String {
    let article = |(pmid, title, heading)| {
        format!(
            "<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle><Abstract>\
             <AbstractText>Summary.</AbstractText></Abstract></Article><MeshHeadingList><MeshHeading><DescriptorName \
             UI=\"{heading}\">x</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation></PubmedArticle>"
        )
    };
    format!(
        "<?xml version=\"1.0\"?>\n<PubmedArticleSet>{}{more}</PubmedArticleSet>",
        records.into_iter().map(article).collect::<String>()
    )
}

pub(super) fn count(scratch: &Scratch, query: &str) -> u64 {
    scratch.rows(&["library", "search", query, "--format", "json"])[0]["count"].as_u64().unwrap()
}
