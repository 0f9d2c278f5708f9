//! The JAPE rule language and its gazetteers.
