package tools

var evidenceTools []Tool
