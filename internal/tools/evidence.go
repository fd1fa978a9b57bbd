package tools

var evidenceTools = []Tool{getEvidence, verifyLedgerIntegrity}
