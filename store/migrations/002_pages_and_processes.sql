ALTER TABLE samples ADD COLUMN page TEXT;
ALTER TABLE samples ADD COLUMN process TEXT; -- NULL for the whole target
ALTER TABLE dumps ADD COLUMN process TEXT;
ALTER TABLE scans ADD COLUMN device TEXT;
ALTER TABLE scans ADD COLUMN device_model TEXT;
