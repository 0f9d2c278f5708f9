mod abstracts;
mod accuracy;
mod loading;
