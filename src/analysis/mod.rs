//! Analyses answer questions about rulesets and vehicles. Each gives plain data.

pub mod built;
pub mod columns;
pub mod comparison;
pub mod describe;
pub mod diff;
pub mod editor;
pub mod explain;
pub mod form;
pub mod handout;
pub mod house_rules;
pub mod odds;
pub mod roll;
pub mod search;
pub mod sheet;
pub mod table_cells;
pub mod values;
pub mod verify;
