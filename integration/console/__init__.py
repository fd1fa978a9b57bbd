"""The console in a real browser. As a package, it ends Playwright's event loop before the asynchronous tests start theirs."""
