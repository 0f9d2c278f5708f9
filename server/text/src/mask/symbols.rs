//! What TeX's commands for letters and signs stand for.

#[rustfmt::skip]
const MATHS: &[(&str, &str)] = &[
    ("alpha", "α"), ("beta", "β"), ("gamma", "γ"), ("delta", "δ"), ("epsilon", "ε"), ("varepsilon", "ε"),
    ("zeta", "ζ"), ("eta", "η"), ("theta", "θ"), ("iota", "ι"), ("kappa", "κ"), ("lambda", "λ"), ("mu", "μ"),
    ("nu", "ν"), ("xi", "ξ"), ("pi", "π"), ("rho", "ρ"), ("sigma", "σ"), ("tau", "τ"), ("phi", "φ"), ("chi", "χ"),
    ("psi", "ψ"), ("omega", "ω"), ("Gamma", "Γ"), ("Delta", "Δ"), ("Omega", "Ω"),
    ("Phi", "Φ"), ("Psi", "Ψ"), ("Sigma", "Σ"), ("leq", "≤"), ("geq", "≥"), ("sim", "∼"), ("rightarrow", "→"),
];
#[rustfmt::skip]
const TEXT: &[(&str, &str)] = &[
    ("ss", "ß"), ("o", "ø"), ("O", "Ø"), ("ae", "æ"), ("oe", "œ"), ("aa", "å"), ("AA", "Å"), ("l", "ł"), ("i", "i"),
    ("pm", "±"), ("times", "×"), ("degree", "°"), ("dots", "…"), ("ldots", "…"),
    ("endash", "–"), ("emdash", "—"),
];

/// `name` is a command without its backslash; `textalpha` and `upalpha` are `alpha`.
pub(super) fn symbol(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("text").or(name.strip_prefix("up")).unwrap_or(name);
    MATHS.iter().chain(TEXT).find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// The command of maths mode for a character that pdfLaTeX cannot print as it is.
pub fn maths_command(character: char) -> Option<&'static str> {
    MATHS.iter().find(|(_, text)| text.starts_with(character)).map(|(name, _)| *name)
}

/// The combining character for an accent command such as `\"` or `\c`.
pub(super) fn accent(name: &str) -> Option<char> {
    let mut accents = "`'^~=u.\"rHvck"
        .split("")
        .skip(1)
        .zip("\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}\u{328}".chars());
    accents.find(|(known, _)| *known == name).map(|(_, mark)| mark)
}

/// A formula that is part of a word: one symbol, or a plain subscript or superscript.
pub(super) fn as_text(formula: &str) -> Option<&str> {
    let formula = formula.trim();
    if let Some(name) = formula.strip_prefix('\\') {
        return symbol(name);
    }
    let index = formula.strip_prefix(['_', '^'])?.trim_matches(['{', '}']);
    (!index.is_empty() && index.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')).then_some(index)
}
