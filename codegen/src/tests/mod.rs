//! Tests that cross the stages.

mod cost;
mod errors;
mod library;
mod limits;
