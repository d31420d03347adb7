//! The suite: one binary, with one module for each topic.
mod cpu;
mod devices;
mod numbers;
mod pipelines;
mod language;
mod linking;
mod numbers;
mod pipelines;
