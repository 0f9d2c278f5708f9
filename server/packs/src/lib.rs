//! Rule packs: a label scheme, grammars and lexicons.
