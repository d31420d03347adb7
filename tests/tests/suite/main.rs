//! The suite: one binary, with one module for each topic.

// Tables are given both borrowed and owned, and `%` is tested as well as its methods.
#![allow(clippy::needless_borrows_for_generic_args, clippy::manual_is_multiple_of)]

mod algorithms;
mod checking;
mod cpu;
mod devices;
mod generated;
mod grid;
mod language;
mod linking;
mod messages;
mod numbers;
mod pipelines;
mod platforms;
mod realistic;
mod runtime;
mod source;
