"""The HTTP interface that Voyager and MetaGPT use."""
