mod healing;
mod maps;
mod targets;
