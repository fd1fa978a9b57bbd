package tools

var findingTools []Tool
