package secret

import (
	"encoding/base64"
	"strings"
	"testing"
)

// passwordPlaces and keyPlaces are where people leave secrets, marked by §.
// A place for a password may hold a key as well.
var passwordPlaces = []string{
	"mysql -u root -p§ shop", "mysqldump -h db -uapp -p'§' shop > dump.sql", "mariadb -p§",
	"docker login -u ci -p § registry.io", "helm registry login r.io -u ci -p §", "az login -u me -p §",
	"docker login \\\n  -u ci \\\n  -p §", `echo "§" | docker login -u ci --password-stdin`, "echo § | sudo -S reboot",
	"sshpass -p § ssh host", "redis-cli -h cache -a § ping", "mongosh -u app -p §", "sqlcmd -S db -U sa -P '§'",
	"ldapsearch -x -D cn=admin -w §", "unzip -P § a.zip", "openssl pkcs12 -export -passout pass:§",
	"keytool -list -storepass §", "gh secret set DEPLOY --body §", "tool --db-password §", "tool --password=§",
	"CREATE USER app IDENTIFIED BY '§';", "ALTER ROLE app WITH PASSWORD '§';", "requirepass §",
	"machine api.host.io login me password §", "ENV DB_PASSWORD §", "ConvertTo-SecureString '§' -AsPlainText",
	"- name: DB_PASSWORD\n  value: §", "+ - name: DB_PASSWORD\r\n+   value: \"§\"", `{"name": "DB_PASSWORD", "value": "§"}`,
	"kind: Secret\nmetadata:\n  name: db\nstringData:\n  dsn: §\n", `<add key="ClearTextPassword" value="§" />`,
	"<password>§</password>", "Server=db;Uid=app;Pwd=§;", "jdbc:postgresql://db/app?user=a&password=§&ssl=true",
	"spring.datasource.password=§", "DB_PASSWORD_PROD=§", "SMTP_PW=§", "${DB_PASSWORD:-§}", `db_password: str = "§"`,
	`define('DB_PASSWORD', '§');`, `conn.setPassword("§")`, "| `DB_PASSWORD` | `§` |", "I set the password to §.",
	"La contraseña es §", "amqp://app:§@queue:5672", "the password for staging is §", "Password for admin: §",
	"- value: §\n  name: DB_PASSWORD", "`name: DB_PASSWORD` with `value: §`", "password: |\n  §", "variable \"db_password\" {\n  default = \"§\"",
	`dbPass = "§"`, `auth: { user: "a", pass: "§" }`, "Uid=a;PWD=§;", "redis-cli --pass § ping", "AUTH §", "docker login -p§ -u ci",
	`get(url, auth=("ann", "§"))`, `smtp.login(user, '§')`, `new NetworkCredential("ann", "§")`, "root:§@tcp(db:3306)/app",
	"sqlplus scott/§@db", "ssh-keygen -t ed25519 -N §", "echo ann:§ | chpasswd",
	"user: admin, pw: §", "| User | Password |\n|---|---|\n| admin | § |", "| 名前 | パスワード |\n|--|--|\n| a | `§` |", "user,password\nann,§",
	"Contraseña de staging: §", "Das Passwort ist §.", "密码：§", "Пароль: §", "暗証番号は§です",
	"htpasswd -b .htpasswd admin §", "htpasswd -nbB admin §", "smbclient //files/share -U admin%§", "rabbitmqctl add_user app §", "net user admin § /add",
	`net use Z: \\srv\share /user:ann §`, "mosquitto_passwd -b pwfile ann §", "useradd -p § ann", "lftp -u ann,§ host", "xfreerdp /u:ann /p:§ /v:host", //nolint:misspell // the MQTT broker
	"mc alias set local http://host minio §", "wpa_passphrase Office §", `psk="§"`, "ipmitool -H bmc -U admin -P § power on", "plink -pw § ann@host",
	"http -a ann:§ host", "grafana-cli admin reset-admin-password §", "db.internal:5432:app:ann:§", "bindpw §", "IDENTIFIED WITH caching_sha2 BY '§';",
	"login: ann / §", "Log in as ann with §.", "creds: admin:§", "パスワード「§」を使う", "パスワード＝§", "Password -> §", "Password (staging): §",
	"The password for the staging database is §.", "The DB password was changed to §", "Use § as the password.", "`§` is the admin password.",
	"Pwd: §", "sqlplus scott/'§'@db", "Password:\n```\n§\n```", "## Password\n§", "_Password_: §", "| Env | Password (staging) |\n|---|---|\n| stg | § |", "user;password\nann;§",
	"user,password,home\nbob,x,C:\\bob\\\nann,§,y", "echo it, as in echo § | sudo -S ls", "senha_db=§", "use § as the senha_db.",
	"kind: Secret\nstringData:\n  a: b\n\n# The database: shop\n  dsn: §",
}

var keyPlaces = []string{
	`os.getenv("SECRET_KEY", "§")`, `ENV.fetch('API_TOKEN', '§')`, `env("SECRET_KEY", default="§")`,
	`process.env.JWT_SECRET || "§"`, `os.environ.get("API_KEY") or "§"`, `const apiKey: string = '§'`,
	`headers.set("X-Api-Key", "§")`, "MAILGUN_KEY=§", "API_KEY_2=§", "AZURE_DEVOPS_PAT=§", "client-key-data: §",
	"//registry.npmjs.org/:_authToken=§", "aws configure set aws_secret_access_key §", "tool --client-secret §",
	"The API key is §.", "APIキーは§です", "Cookie: session=§", "Cookie: theme=dark; sid=§; lang=en",
	"Set-Cookie: id=§; Path=/; HttpOnly", `curl --cookie "session=§" host`, `{"cookie": "s=§"}`,
	"[{\n \"domain\": \".x.io\",\n \"httpOnly\": true,\n \"name\": \"ct0\",\n \"storeId\": null,\n \"value\": \"§\"\n}]",
	`{"name":"s","value":"§","domain":"x.io","httpOnly":false}`,
	"Authorization: Bot §", `"Authorization": "ApiKey §"`, "PRIVATE-TOKEN: §", "curl -s https://host/v1 -u §:",
	"https://a.blob.core.windows.net/c/f?sv=2022-11-02&sp=r&sig=§%3D", "https://b.s3.amazonaws.com/f?X-Amz-Expires=60&X-Amz-Signature=§",
	"https://f.azurewebsites.net/api/run?code=§", "https://maps.host/api?key=§&q=x", "https://§@git.host/a.git",
	"https://§:x-oauth-basic@git.host/a.git", "https://discord.com/api/webhooks/112233445566778899/§",
	"https://api.telegram.org/bot123456789:AA§/getMe", "AccountName=a;AccountKey=§;EndpointSuffix=x", "abc8Q~§",
	"+const API_KEY =\n+  '§';", `SECRET_KEY = b"§"`, `jwtKey := []byte("§")`, `api_key = """§"""`, `stripe_key = "§"`,
	`token: Optional[str] = "§"`, `jwt.sign(claims, "§")`, `<string name="api_key">§</string>`, "<key>API_KEY</key>\n\t<string>§</string>",
	"kubectl create secret generic db --from-literal=dsn=§", `curl -b "sid=§" host`, "vault login §",
	"APIキー: §", "アクセストークン：§", "Clave: §", "La clave es §", "| Service | API key |\n|---|---|\n| mail | § |",
	"COOKIE: sid=§", `clave_api = "§"`, "JSESSIONID=§", "SECRET_KEY_BASE_PROD=§", "api_key_base64: §", "git config github.token §", "APIキー → §", "Use the API key § for staging.", "with the token `§`", "The secret for signing webhooks is §",
}

// A random value can pass for a name, so a few in a thousand may be missed.
func TestSecretsAreFoundByTheirPlace(t *testing.T) {
	const trials = 50
	var tried, missed int
	try := func(place string, secretFor func(seed uint64) string) {
		missedHere := 0
		for seed := range uint64(trials) {
			secret := secretFor(seed)
			masked := Mask("Run this: " + strings.Replace(place, "§", secret, 1) + "\nand wait.")
			if strings.Contains(masked, secret[2:len(secret)-2]) {
				missedHere++
			}
		}
		if missedHere > 1 {
			t.Errorf("%q: missed %d of %d, such as %s", place, missedHere, trials, secretFor(0))
		}
		tried += trials
		missed += missedHere
	}
	for _, place := range passwordPlaces {
		try(place, func(seed uint64) string { return generate(seed, 12, isAlnum) + "7" })
	}
	for _, place := range append(keyPlaces, passwordPlaces...) {
		try(place, func(seed uint64) string { return generate(seed, 32, isAlnum) })
		try(place, func(seed uint64) string { return strings.ToLower(generate(seed, 40, isHex)) })
	}
	try("Authorization: Basic §", func(seed uint64) string {
		return base64.StdEncoding.EncodeToString([]byte(generate(seed, 24, isAlnum) + ":"))
	})
	t.Logf("%d places: missed %d of %d values", len(passwordPlaces)+len(keyPlaces)+1, missed, tried)
	if missed*1000 > 3*tried {
		t.Errorf("missed %d of %d values", missed, tried)
	}
}

// Nothing labels these, so the value must speak for itself, and some don't.
func TestUnlabelledPasswords(t *testing.T) {
	var tried, missed int
	for _, place := range []string{
		"some-tool adduser app §", "some-tool --connect §", "Sign in with `§`.", "ann / §", "u: admin p: §",
	} {
		for seed := range uint64(100) {
			secret := generate(seed, 15+int(seed%10), isAlnum) + "7"
			tried++
			if Find(strings.Replace(place, "§", secret, 1)) == nil {
				missed++
			}
		}
	}
	t.Logf("missed %d of %d generated values", missed, tried)
	if missed*100 > 5*tried {
		t.Errorf("missed %d of %d generated values", missed, tried)
	}
	for _, text := range []string{"net user admin Summer" + "2026! /add", "rabbitmqctl add_user app Tr0ub" + "4dor&3"} {
		if Find(text) == nil {
			t.Errorf("%q passed", text)
		}
	}
}

// People choose passwords that are short, and half made of words.
func TestChosenPasswordsAreFoundByTheirPlace(t *testing.T) {
	for _, place := range passwordPlaces {
		for _, password := range []string{"Summer" + "2026!", "hunter" + "2x9"} {
			if Find(strings.Replace(place, "§", password, 1)) == nil {
				t.Errorf("%q passed with %s", place, password)
			}
		}
	}
}
