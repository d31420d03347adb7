//! The reference backend: the interpreter with every check on.
