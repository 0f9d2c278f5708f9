mod gazetteer;
mod language;
mod problems;
mod reference;
mod support;
