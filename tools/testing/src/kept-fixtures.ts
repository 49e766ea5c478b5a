/** From the repository's root. It holds a folder for each release: an export, its signer, its report and a data folder. */
export const KEPT_FIXTURES = 'tools/testing/fixtures';

/** The master key of the kept data folders. It guards nothing. */
export const FIXTURE_MASTER_KEY = 'the-published-master-key-of-the-kept-fixtures';
