package tools

var knowledgeTools []Tool
