//! Plans the scan that answers a query.
