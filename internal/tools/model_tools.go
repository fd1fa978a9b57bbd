package tools

var modelTools []Tool
