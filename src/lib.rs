//! The dsh-pages component.
