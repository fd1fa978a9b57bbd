package config

// A Server is a service that Kerf may ask, and how to be let in.
type Server struct {
	URL       string `yaml:"url"`
	Token     string `yaml:"token" json:"-"`
	TokenFile string `yaml:"token_file"`
	Username  string `yaml:"username"`
	Password  string `yaml:"password" json:"-"`
	// CAFile holds the certificates to trust instead of the system's.
	CAFile string `yaml:"ca_file"`
	// Headers go with every request, to name a tenant for example.
	Headers map[string]string `yaml:"headers" json:"-"`
}
