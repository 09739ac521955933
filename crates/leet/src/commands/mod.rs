pub mod demo;
pub mod doctor;
pub mod inspect;
pub mod record;
pub mod run;
