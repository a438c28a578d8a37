package secret

import (
	"path"
	"slices"
	"strings"
)

// secretFiles are patterns for the names of files that exist to hold secrets,
// in lower case. A pattern with a slash also matches the folder that the file is in.
var secretFiles = []string{
	// Environments and infrastructure.
	".env", ".env.*", ".env-*", ".env_*", ".env *", "*.env", "*.env.local", ".envrc", ".envrc.*", ".flaskenv", ".dev.vars", ".dev.vars.*",
	"env.prod*", "env.staging", "env.local",
	"*.tfvars", "*.tfvars.json", "*.tfstate", "*.tfstate.*", ".terraformrc", "credentials.tfrc.json",
	"kubeconfig", "*.kubeconfig", "kubeconfig.y*ml", ".kube/config", ".docker/config.json", ".dockercfg", ".dockerconfigjson",
	".vault-token", ".vault_pass*", ".vault-pass*", "*.ovpn", "local.settings.json", "*.publishsettings",

	// The logins of tools and package managers.
	".netrc", "_netrc", ".git-credentials", ".npmrc", ".yarnrc.yml", ".pypirc", ".pgpass", "pgpass.conf", ".pg_service.conf",
	".my.cnf", ".mylogin.cnf", ".htpasswd", "htpasswd", ".s3cfg", ".boto", "rclone.conf", ".sentryclirc", "auth.json",
	".m2/settings.xml", ".bundle/config", "gh/hosts.yml", "key.properties", "keystore.properties",

	// Files that say what they are.
	"credentials", "credentials.json", "credentials.toml", "credentials.y*ml", "credentials.csv", "*.credentials.json",
	"*_credentials.json", "*-credentials.json", "*accesskeys.csv", "client_secret*.json", "service-account*.json",
	"service_account*.json", "serviceaccountkey.json", "*firebase-adminsdk*.json",
	".secret", ".secrets", "*.secret", "*.secrets", "secret.y*ml", "secrets.y*ml", "*.secrets.y*ml", "*-secret.y*ml", "*-secrets.y*ml",
	"secrets.*.y*ml", "secrets.*.json", "secrets/*.txt", ".secrets/*", "token.json",
	"secrets.json", "*.secrets.json", "secrets.toml", ".secrets.toml", "secrets.properties", "secrets.ini", "secrets.txt",

	// Keys, and stores of them.
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.keytab", "*.kdbx",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
}

// harmlessEndings mark source code, documents and public keys, whatever the
// rest of the name says.
var harmlessEndings = []string{
	".pub", ".md", ".go", ".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".rs", ".php",
}

// templateWords mark a file that shows which secrets to fill in, as .env.example does.
var templateWords = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "schema"}

// IsFile reports whether the file at a path exists to hold secrets, as prod.env,
// .npmrc and id_rsa do. Such a file should be named and never shown, because
// Mask can't know every value in it. It goes by the path alone, in any letter
// case and with either kind of slash.
func IsFile(file string) bool {
	dir, name := path.Split(strings.ToLower(strings.ReplaceAll(file, `\`, "/")))
	name = strings.TrimSuffix(strings.TrimSuffix(name, "~"), ".bak")
	if slices.Contains(harmlessEndings, path.Ext(name)) {
		return false
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if slices.Contains(templateWords, word) {
			return false
		}
	}
	return slices.ContainsFunc(secretFiles, func(pattern string) bool {
		subject := name
		if strings.Contains(pattern, "/") {
			subject = path.Base(dir) + "/" + name
		}
		matched, _ := path.Match(pattern, subject) // the patterns are constants
		return matched
	})
}
