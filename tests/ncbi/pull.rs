use std::process::Stdio;
use std::time::Duration;

use super::mock::{Mock, Reply, Request, articles, count, ok};
use crate::support::Scratch;

fn found(count: usize, pmids: impl IntoIterator<Item = u32>, more: &str) -> Reply {
    let ids: String = pmids.into_iter().take(9999).map(|pmid| format!("<Id>{pmid}</Id>")).collect();
    ok(format!(
        "<eSearchResult><Count>{count}</Count><IdList>{ids}</IdList><QueryTranslation>gout[All]</QueryTranslation>{more}</eSearchResult>"
    ))
}

fn fetched(request: &Request, keep: impl Fn(u32) -> bool) -> String {
    let pmids = request.form["id"].split(',').map(|pmid| pmid.parse().unwrap());
    articles(pmids.filter(|&pmid| keep(pmid)).map(|pmid| (pmid, "Gout", "D006073")), "")
}

#[test]
fn a_query_past_the_cap_is_split_by_date_and_then_by_pmid() {
    // 10,100 records came on one day, and 100 on another.
    let records: Vec<(u32, &str)> =
        (1..=10_200).map(|n| (n * 9000, if n <= 100 { "1990/01/01" } else { "2020/02/29" })).collect();
    let mock = Mock::new(move |request, _| {
        if request.path == "/efetch.fcgi" {
            return ok(fetched(request, |_| true));
        }
        let range = request.form["term"]
            .strip_prefix("(gout) AND ")
            .and_then(|range| range.strip_suffix("[uid]")?.split_once(':'));
        let range = range.map_or(0..=u32::MAX, |(low, high)| low.parse().unwrap()..=high.parse().unwrap());
        let date = |name: &str, otherwise| request.form.get(name).map_or(otherwise, String::as_str);
        let days = date("mindate", "0")..=date("maxdate", "9");
        let hits = records.iter().filter(|(pmid, day)| range.contains(pmid) && days.contains(day));
        found(hits.clone().count(), hits.map(|record| record.0), "")
    });
    let scratch = Scratch::new();
    let (succeeded, said) = mock.run(&scratch, &["library", "pull", "gout"]);
    assert!(succeeded && said.contains("10,200 records for gout[All]"), "{said}");
    assert_eq!(count(&scratch, "gout[mh]"), 10_200);
    assert!(
        mock.requests()
            .iter()
            .all(|request| request.form["tool"] == "postil" && request.form["api_key"] == "secret123")
    );
}

#[test]
fn failures_that_pass_are_tried_again_even_inside_http_200() {
    let mock = Mock::new(|request, earlier| match (request.path.as_str(), earlier) {
        ("/esearch.fcgi", 0) => {
            Reply::Whole(429, br#"{"error":"API rate limit exceeded","api-key":"secret123"}"#.into())
        }
        ("/esearch.fcgi", 1) => ok("<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>"),
        ("/esearch.fcgi", 2) => Reply::Whole(503, Vec::new()),
        ("/esearch.fcgi", _) => found(3, 1..=3, ""),
        (_, 0) => ok(fetched(request, |_| true).replace("</PubmedArticleSet>", "")),
        (_, 1) => ok("<html><body>Busy</body></html>"),
        (_, 2) => ok(fetched(request, |pmid| pmid != 2)),
        _ => ok(fetched(request, |_| true)),
    });
    let scratch = Scratch::new();
    let (succeeded, said) = mock.run(&scratch, &["library", "pull", "gout"]);
    assert!(succeeded && said.contains("Pulled 3 records"), "{said}");
    assert_eq!(mock.requests().last().unwrap().form["id"], "2");
}

#[test]
fn a_shortfall_is_a_failure_and_what_came_is_kept() {
    let mock = Mock::new(|request, _| {
        if request.path == "/esearch.fcgi" { found(3, 1..=3, "") } else { ok(fetched(request, |pmid| pmid != 2)) }
    });
    let scratch = Scratch::new();
    let (succeeded, said) = mock.run(&scratch, &["library", "pull", "gout"]);
    assert!(!succeeded && said.contains("did not send 1 record, such as PMID 2"), "{said}");
    assert_eq!(count(&scratch, "gout"), 2);
}

#[test]
fn a_refusal_is_final_and_never_shows_the_key() {
    let mock = Mock::new(|_, _| Reply::Whole(400, br#"{"error":"API key invalid","api-key":"secret123"}"#.into()));
    let (succeeded, said) = mock.run(&Scratch::new(), &["library", "pull", "gout"]);
    assert!(!succeeded && said.contains("API key invalid"), "{said}");
    assert_eq!(mock.requests().len(), 1);
    assert!(mock.run(&Scratch::new(), &["library", "pull", "--help"]).0);
}

#[test]
fn no_hits_and_too_many_hits_are_explained() {
    let mock = Mock::new(|request, _| match request.form["term"].as_str() {
        "gowt" => found(0, [], "<ErrorList><PhraseNotFound>gowt</PhraseNotFound></ErrorList>"),
        _ => found(5_000_000, 1..10_000, ""),
    });
    let (succeeded, said) = mock.run(&Scratch::new(), &["library", "pull", "gowt"]);
    assert!(succeeded && said.contains("PhraseNotFound: gowt"), "{said}");
    let (succeeded, said) = mock.run(&Scratch::new(), &["library", "pull", "cancer"]);
    assert!(!succeeded && said.contains("postil library sync"), "{said}");
}

#[test]
fn processes_share_one_rate_limit() {
    let (mock, scratch) = (Mock::new(|_, _| found(0, [], "")), Scratch::new());
    let start = std::time::Instant::now();
    let pull = |_| {
        mock.command(&scratch, &["library", "pull", "gout"])
            .env_remove("NCBI_API_KEY")
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut pulling in [(); 4].map(pull) {
        assert!(pulling.wait().unwrap().success());
    }
    assert!(mock.requests()[3].time - start >= Duration::from_secs(1), "four requests came within a second");
}
