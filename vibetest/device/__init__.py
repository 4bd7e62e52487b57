"""Phones and browsers behind one small protocol, with their servers, clouds and leases."""
