package tools

import "kerf/internal/answer"

var answerTools = []Tool{verifyAnswer, generateReport}

// MaxAnswerBytes bounds an answer that is to be checked.
const MaxAnswerBytes = answer.MaxBytes

// Prompts lists the ways to set a model to investigate with the Investigate set.
func Prompts() []answer.Prompt { return answer.Prompts }
