//! Stand-ins for the services that dsh-pages talks to.
