//! Facts about a program that the generators share.
