package secret

import (
	"strings"
	"testing"
)

func TestIsFile(t *testing.T) {
	for file := range strings.FieldsSeq(`
		.env apps/web/.env.staging deploy/prod.env PROD.ENV .env.bak .envrc .dev.vars .npmrc .pypirc .pgpass .netrc
		infra/x.tfvars terraform.tfstate.backup home/.aws/credentials C:\me\.kube\config .docker/config.json
		config/master.key certs/server.pem id_ed25519 id_rsa_deploy AuthKey_1.p8 k8s/db-secret.yaml config/secrets.yml
		client_secret_12.apps.json .streamlit/secrets.toml env.prod secrets.prod.yaml secrets/db_password.txt token.json`) {
		if !IsFile(file) {
			t.Errorf("IsFile(%q) = false", file)
		}
	}
	for file := range strings.FieldsSeq(`
		.env.example .env.local.sample example.env terraform.tfvars.example .env.d.ts env.go src/env.ts secrets.py
		internal/secret/secret.go credentials.ts docs/secrets.md id_rsa.pub config.json app/config main.tf
		environment.yml package.json keyboard.tsx .env/lib/site.cfg`) {
		if IsFile(file) {
			t.Errorf("IsFile(%q) = true", file)
		}
	}
}
