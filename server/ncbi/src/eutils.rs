//! Calls E-utilities, within its rate limit, and distrusts an HTTP 200.

use std::path::PathBuf;
use std::time::Duration;

use roxmltree::{Document, Node, ParsingOptions};
use ureq::Agent;

use crate::{Error, Result, http, pace};

/// A little under 3 requests a second, and under 10 with a key.
const SPACING: Duration = Duration::from_millis(370);
const SPACING_WITH_KEY: Duration = Duration::from_millis(110);

pub struct Eutils {
    agent: Agent,
    url: String,
    api_key: Option<String>,
    email: Option<String>,
    turn_file: PathBuf,
}

/// A whole `PubmedArticleSet`, which may still lack records that were asked for.
pub struct Fetched {
    pub xml: String,
    pub pmids: Vec<u32>,
}

pub(crate) fn child<'a, 'x>(parent: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    parent.children().find(|node| node.has_tag_name(name))
}

pub(crate) fn number(node: Node) -> Option<u32> {
    node.text()?.trim().parse().ok()
}

impl Eutils {
    /// Processes that share `turn_file` share one rate limit.
    pub fn new(url: &str, api_key: Option<String>, email: Option<String>, turn_file: PathBuf) -> Self {
        let api_key = api_key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        Self {
            agent: http::agent(Duration::from_secs(300)),
            url: url.trim_end_matches('/').to_owned(),
            api_key,
            email,
            turn_file,
        }
    }

    pub fn fetch(&self, pmids: &[u32]) -> Result<Fetched> {
        let ids = pmids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        self.call("efetch", &[("id", &ids)], "PubmedArticleSet", |set| {
            let own_pmid =
                |record| number(child(child(record, "MedlineCitation").or(child(record, "BookDocument"))?, "PMID")?);
            Ok(Fetched {
                xml: set.document().input_text().to_owned(),
                pmids: set.children().filter_map(own_pmid).collect(),
            })
        })
    }

    /// Always a POST: it holds any number of ids, and keeps the key out of addresses and so out of logs.
    pub(crate) fn call<T>(
        &self,
        tool: &str,
        fields: &[(&str, &str)],
        root: &str,
        read: impl Fn(Node) -> Result<T>,
    ) -> Result<T> {
        let url = format!("{}/{tool}.fcgi", self.url);
        let mut form = vec![("db", "pubmed"), ("retmode", "xml"), ("tool", "postil")];
        form.extend(self.email.as_deref().map(|email| ("email", email)));
        form.extend(self.api_key.as_deref().map(|key| ("api_key", key)));
        form.extend(fields);
        let outcome = http::with_retries(|| {
            let spacing = if self.api_key.is_some() { SPACING_WITH_KEY } else { SPACING };
            pace::take_turn(&self.turn_file, spacing).map_err(|error| Error::local(&self.turn_file, error))?;
            let reply = http::text(&url, &mut http::successful(&url, self.agent.post(&url).send_form(form.clone()))?)?;
            let unusable = || Error::passing(format!("{url} sent a reply that is cut short, or is not a {root}"));
            let document =
                Document::parse_with_options(&reply, ParsingOptions { allow_dtd: true, ..Default::default() });
            let document = document.map_err(|_| unusable())?;
            match child(document.root_element(), "ERROR") {
                Some(error) => Err(Error::passing(format!("NCBI says: {}", error.text().unwrap_or_default().trim()))),
                None if document.root_element().has_tag_name(root) => read(document.root_element()),
                None => Err(unusable()),
            }
        });
        // NCBI's errors quote the key.
        outcome.map_err(|error| match &self.api_key {
            Some(key) => Error::Lasting(error.to_string().replace(key, "[key]")),
            None => error,
        })
    }
}
