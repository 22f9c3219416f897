//! Analyses answer questions about rulesets and vehicles. Each gives plain data.

pub mod built;
pub mod describe;
pub mod diff;
pub mod editor;
pub mod explain;
pub mod form;
pub mod house_rules;
pub mod odds;
pub mod roll;
pub mod search;
pub mod sheet;
pub mod values;
pub mod verify;
