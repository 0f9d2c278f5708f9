use insta::assert_snapshot;
use postil_text::Paragraph;

fn each_token(text: &str, show: impl Fn(&Paragraph, usize) -> String) -> String {
    let paragraph = Paragraph::new(text);
    (0..paragraph.tokens().len()).map(|token| show(&paragraph, token)).collect::<Vec<_>>().join(" ")
}

#[test]
fn names_and_numbers_stay_whole() {
    let text = "Raynaud's follow-up didn’t show IL-12, 5-HT or p53 (2.5mg/kg i.v., days 5-10; P<.05)...";
    assert_snapshot!(each_token(text, |paragraph, token| paragraph.string(token).into()), @"Raynaud 's follow-up did n’t show IL-12 , 5-HT or p53 ( 2.5 mg / kg i.v. , days 5 - 10 ; P < .05 ) ...");
}

#[test]
fn tokens_have_gates_features() {
    let features = |paragraph: &Paragraph, token: usize| {
        format!("{}/{}", paragraph.tokens()[token].kind.name(), paragraph.orth(token).unwrap_or("-"))
    };
    assert_snapshot!(each_token("The DNA mRNA rose 2.5 + !", features), @"word/upperInitial word/allCaps word/mixedCaps word/lowercase number/- symbol/- punctuation/-");
}

#[test]
fn sentences_survive_abbreviations() {
    for expected in [
        "Li et al. gave E. coli i.v. (Fig. 2) to rats, mice, etc.|All lived.",
        "Dr. J. Smith saw no. 5 vs. Placebo, e.g. Saline.|It worked (P = 0.05).|mRNA fell.",
        "They lacked vitamin D.|Rickets followed.",
        "Was it \"safe?\"|He said no.|We stopped at 5.|20 left.",
        "Denies N/V.|Takes aspirin.|Kept at 37 °C.|Cells grew.",
        "pt denies pain.|no fever.",
        "1. Aspirin 81 mg p.o. daily.",
        "The U.S. Army took part.",
    ] {
        let paragraph = Paragraph::new(expected.replace('|', " "));
        let sentences: Vec<_> = paragraph.sentences().iter().map(|sentence| &paragraph.text()[sentence.span]).collect();
        assert_eq!(sentences.join("|"), expected);
    }
}

#[test]
fn tags_and_lemmas_follow_the_context() {
    let text =
        "We assess whether the mice were given higher doses. She leaves the leaves. Transfected T-cells didn't grow.";
    let tagged = |paragraph: &Paragraph, token| format!("{}/{}", paragraph.lemma(token), paragraph.tag(token).name());
    assert_snapshot!(each_token(text, tagged), @"we/PRP assess/VBP whether/IN the/DT mouse/NNS be/VBD give/VBN high/JJR dose/NNS ./. she/PRP leave/VBZ the/DT leaf/NNS ./. transfect/VBN t-cell/NNS do/VBD not/RB grow/VB ./.");
}
