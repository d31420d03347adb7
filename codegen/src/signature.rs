//! What a kernel's attribute and parameter list say.
