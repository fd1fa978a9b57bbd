package tools

var answerTools []Tool
