pub mod check;
pub mod demo;
pub mod doctor;
pub mod init;
pub mod inspect;
pub mod record;
pub mod rules;
pub mod run;
