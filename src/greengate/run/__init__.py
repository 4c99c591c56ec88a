"""Running checks: plan, narrow, bind to the environment, fingerprint, execute."""
