//! The attributes of twinkernel.
