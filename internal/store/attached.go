package store

// Attached is what the user asked of a generation that holds no copy of its entries. What else its
// kind of source must remember is in the manifest's Location. A subset has it only through Whole.
type Attached struct {
	Address string `json:"address"`
	Access  Access `json:"access,omitzero"`
	// Fields names the column or field that plays each role.
	Fields map[string]string `json:"fields"`
	// Sampled is how many entries the templates were mined from, and Sampling how those were chosen.
	Sampled  int64  `json:"sampled"`
	Sampling string `json:"sampling,omitempty"`
}

// Access is how to be let in to a server. Its paths are absolute.
type Access struct {
	TokenFile    string            `json:"token_file,omitempty"`
	Username     string            `json:"username,omitempty"`
	PasswordFile string            `json:"password_file,omitempty"`
	CAFile       string            `json:"ca_file,omitempty"`
	Headers      map[string]string `json:"headers,omitempty"`
}
