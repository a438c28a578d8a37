package secret

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// generate makes up n bytes of a class. Secrets in these tests are generated or
// joined from pieces, so that the repository holds nothing for a scanner to find.
func generate(seed uint64, n int, class func(byte) bool) string {
	r := rand.New(rand.NewPCG(seed, 0))
	var b []byte
	for len(b) < n {
		c := byte(r.IntN(128))
		if class(c) && (isAlnum(c) || len(b) > 0 && len(b) < n-1) {
			b = append(b, c)
		}
	}
	return string(b)
}

func keyBlock(label, body string) string {
	return "-----BEGIN " + label + "-----" + body + "-----END " + label + "-----"
}

func isUpperOrDigit(c byte) bool { return isUpper(c) || isDigit(c) }

func TestEveryRuleIsWellFormed(t *testing.T) {
	rows := len(regexp.MustCompile(`(?m)^[^#\r\n]`).FindAllString(shapeTable+placeTable+nameTable, -1))
	if rows != len(builtIn().rules) {
		t.Errorf("%d rows give %d rules", rows, len(builtIn().rules))
	}
	for _, r := range builtIn().rules {
		isName := r.acceptNear != nil
		if r.accept == nil || r.pattern().SubexpIndex("value") < 0 && !isName || strings.Count(r.pattern().String(), "<value>") > 1 {
			t.Errorf("%s lacks a test, or one value", r.pattern())
		}
	}
}

func TestEveryRowFindsItsExample(t *testing.T) {
	rows := regexp.MustCompile(`(?m)^(.*)\n[^#\r\n]`).FindAllStringSubmatch(placeTable+nameTable, -1)
	rules := builtIn().rules
	for i, r := range rules[len(rules)-len(rows):] {
		example, ok := strings.CutPrefix(strings.TrimSpace(rows[i][1]), "#   ")
		text := strings.ReplaceAll(example, "§", generate(1, 32, isHex))
		values := r.matches(text, builtIn().candidates(text)[r]...)
		found := slices.ContainsFunc(values, r.accept)
		if r.acceptNear != nil {
			found = r.named(values, map[int]*rule{}) != nil
		}
		if !ok || !found {
			t.Errorf("%s does not find the example %q", r.pattern(), example)
		}
	}
}

// Characters that grow or shrink in lower case must not move the search off its keyword.
func TestSecretsFarIntoALine(t *testing.T) {
	password := "hunter" + "2x9"
	for _, filler := range []string{"and so on ", "İȺȺ", "\u212a", "\xff", "token_"} {
		for _, place := range []string{" mysql -u app -p", " password="} {
			before := "mysql " + strings.Repeat(filler, 2000) + place
			if Mask(before+password) != before+Redacted {
				t.Errorf("%q after %q is not masked", place, filler)
			}
		}
	}
}

func TestEveryShapeIsFound(t *testing.T) {
	for line := range strings.Lines(shapeTable) {
		if line[0] == '#' {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), "\t")
		class, least, _ := strings.Cut(strings.TrimSuffix(cells[2], ",}"), "{")
		length, _ := strconv.Atoi(least)
		inClass := regexp.MustCompile(class)
		for prefix := range strings.SplitSeq(cells[1], "|") {
			for seed := range uint64(20) {
				token := prefix + generate(seed, length+16, func(c byte) bool { return inClass.Match([]byte{c}) })
				text := "one\r\ntwo (" + token + "), three"
				if !cmp.Equal(Find(text), []Match{{cells[0], 2}}) || Mask(text) != "one\r\ntwo ([redacted]), three" {
					t.Errorf("%s is found as %v", token, Find(text))
				}
			}
		}
	}
}

func TestSecrets(t *testing.T) {
	token, line := generate(1, 32, isAlnum), generate(2, 64, isBase64)
	pass := "hunter" + "2!x"
	const rsa = "RSA PRIVATE" + " KEY"
	tests := []struct{ kind, before, secret, after string }{
		{"GitHub token", `"out":"ok\n`, "ghp" + "_" + token, `\n"`},
		{"GitHub token", "トークンは", "ghp" + "_" + token, "です"},
		{"GitHub token", "GH_TOKEN=", "ghp" + "_" + token, ""},
		{"GitHub token", "https://", "ghp" + "_" + token, "@github.com/a/b"},
		{"AWS access key", "id ", "AKIA" + generate(3, 16, isUpperOrDigit), "."},
		{"JSON Web Token", "cookie ", "eyJ" + token + ".eyJ" + token + "." + token, "."},
		{"private key", "", keyBlock(rsa, "\n"+line+"\n"+line+"\nAb==\n"), "\nnext"},
		{"private key", "+", keyBlock("OPENSSH PRIVATE"+" KEY", "\r\n+"+line+"\r\n+"), ""},
		{"private key", `{"k":"`, keyBlock("PRIVATE"+" KEY", `\n`+line+`\n`), `"}`},
		{"private key", "", keyBlock(rsa, "\nProc-Type: 4,ENCRYPTED\n\n"+line+"\n"), ""},
		{"private key", "", keyBlock(rsa, "\nMIIEow\n"), ""},
		{"private key", "", "-----BEGIN " + rsa + "-----\n" + line + "\n" + line, "\nThe rest was cut off."},
		{"URL with a password", "postgres://app:", pass, "@db.internal:5432/app"},
		{"URL with a password", "redis://:", "p@ss" + "w0rd", "@cache"},
		{"URL with a password", "https://ci:", "sword" + "fish", "@host/x"},
		{"password", "password = ", pass, ""},
		{"password", `password := "`, "sword" + "fish", `"`},
		{"password", `{\"password\": \"`, pass, `\"}`},
		{"password", "'db_password' => '", pass, "',"},
		{"password", "export PGPASSWORD=", "sword" + "fish", " && psql"},
		{"password", "DB_PASS=", pass, ""},
		{"password", "**Password:** `", pass, "`"},
		{"password", "Server=db;Password=", pass, ";Pooling=true"},
		{"password", "The staging password is ", "hunter" + "2", "."},
		{"password", "パスワードは", pass, "です"},
		{"password", "mysql --password ", pass, " app"},
		{"password", "curl -u ", "me:" + pass, " localhost"},
		{"secret value", "aws_secret_access_key = ", generate(4, 40, isBase64), ""},
		{"secret value", "X-Api-Key: ", generate(5, 32, isHex), ""},
		{"secret value", `env["CLIENT_SECRET"] = "`, token, `"`},
		{"secret value", "/hook?page=2&access_token=", token, " next"},
		{"secret value", "API key: ", token, ""},
		{"secret value", "Authorization: token ", token, ""},
		{"bearer token", `-H "Authorization: Bearer `, token, `"`},
		{"basic credentials", "Authorization: Basic ", base64.StdEncoding.EncodeToString([]byte("me:" + pass)), ""},
	}
	for _, tt := range tests {
		text := tt.before + tt.secret + tt.after
		diff := cmp.Diff([]Match{{tt.kind, 1}}, Find(text))
		if diff != "" {
			t.Errorf("Find(%q) (-want +got):\n%s", text, diff)
		}
		masked := Mask(text)
		want := tt.before + Redacted + tt.after
		if masked != want {
			t.Errorf("Mask(%q) = %q, want %q", text, masked, want)
		}
		got := Find(masked)
		if got != nil {
			t.Errorf("Find(%q) = %v, but it is masked", masked, got)
		}
	}
}

func TestHonestText(t *testing.T) {
	for _, text := range []string{
		"Fixed in " + generate(1, 40, isHex) + ", see sha256:" + generate(2, 64, isHex),
		"cache_key = " + generate(3, 40, isHex),
		"session 3f2b8c1e-9d4a-4c6b-8e2f-7a1b5c9d0e3f",
		"Password: required, and at least 12 characters.",
		"password: 12-character minimum",
		"password: argon2id with a salt for each user",
		"The password is hashed. The password is SHA-256 hashed, the password is base64-encoded.",
		"パスワードは bcrypt でハッシュ化する。パスワード: 8文字以上",
		`password = os.Getenv("DB_PASSWORD")`,
		"password: process.env.DB_PASSWORD2,",
		`password: "Enter your password"`,
		`if password == "" { return errors.New("no password: " + name + " is locked") }`,
		"PASSWORD=${DB_PASSWORD} TOKEN=$GITHUB_TOKEN API_KEY=<your key> SECRET=changeme",
		"token: ${{ secrets.GITHUB_TOKEN }}",
		"password = hashedPassword",
		"password: !vault | or password: !secret db_password",
		"func logon(user *uint16, password *uint16)",
		"token = oauth2Token.AccessToken",
		"secret: payments-tls-v2",
		"credentials: ~/.config/gcloud/key2.json",
		`token: "GITHUB_TOKEN_V2"`,
		"max_tokens = 128000, second pass: 1200ms",
		"Send Authorization: Bearer <token>, or Bearer authentication fails. Basic auth is off.",
		"Keys start with sk-ant- or ghp_, as in sk-ant-api03-your-key-goes-here.",
		"ghp" + "_" + strings.Repeat("x", 36),
		"task-" + generate(4, 32, isAlnum),
		"sk-learn-compatible-estimator-interface and npm_config_registry",
		"postgres://user:password@host, postgres://postgres:postgres@localhost, mysql://app:${PASS}@db",
		"ssh://git@github.com:22/a/b, http://localhost:8080/@me, http://host:80?to=a@b.c",
		"docker run --user 1000:100000 app",
		`mysql -u root -p$DB_PASSWORD shop; mysql -p"$DB_PASSWORD"; mysql -p shop_2024; mysql -p<password>; mysql -pPASSWORD`,
		"mysql --port=3306 --protocol=tcp -P 3306 && mkdir -p build2/x86_64",
		"docker run --name mysql -p 3306:3306 mysql:8; docker run --name mongo -p 27017:27017 mongo; docker run --name mysql -p3306:3306",
		"After login run mkdir -p build/out2, then docker login -p $TOKEN and ssh -p 2222 host",
		"find /var/lib/mysql -print0, or find /var/lib/mysql -prune",
		`echo "$REGISTRY_TOKEN" | docker login --password-stdin`,
		"Cookie: session=<id>; theme=dark. Set-Cookie: sid=...; Domain=eu-west-1.app2.acme.io; Max-Age=3600",
		"https://discord.com/api/webhooks/{id}/{token} and https://a.blob.core.windows.net/c?sv=2022-11-02&sig=<signature>",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}",
		"- name: DB_PASSWORD\n  value: $(DB_PASSWORD)",
		`getenv("SECRET_KEY", ""), getenv("SECRET_KEY", "dev"), fields("password", "password2"), t("password", "Password")`,
		"Reverted the auth " + generate(6, 40, isHex) + " broke; the token is refreshed by oauth2-proxy.",
		"CACHE_KEY=" + generate(7, 40, isHex) + " STRIPE_PUBLISHABLE_KEY=pk_live_" + generate(8, 24, isAlnum),
		"| DB_PASSWORD | required | Authorization: Negotiate is unsupported |",
		"password:\n  minLength: 12\ntoken:\n  - oauth2-proxy\nsecret:\n  secretName: tls-v2",
		"pass: 1200ms, PWD=/home/dev/app2, firstPass = parse2(input), cacheKey: '" + generate(7, 40, isHex) + "'",
		`login(user, password), login("ann", "password123"), sql.Open("mysql", "user:password@tcp(db:3306)/app"), "%s:%s@tcp(%s)"`,
		"- name: REGION\n  value: a1b2c3d4\n- name: DB_PASSWORD\n  valueFrom: {}",
		"Use X509KeyPair, Float64bits, OAuth2ClientID, AES256GCMSHA384, i18nLoadV2Async and Int64ToUint32.",
		"The request id was " + generate(10, 20, isAlnum) + ", as in https://host/watch?v=" + generate(11, 20, isAlnum),
		"toolu_" + generate(12, 24, isAlnum) + " has the integrity sha512-" + generate(13, 86, isBase64) + "==",
		"| User | Password |\n|---|---|\n| admin | see the vault |\n| ci | $CI_PASSWORD |\n| dev | required |",
		"The admin user needs Node@22, and logs in as Ann@host1.example.",
		"The user asked for C#10 and React@18. The account page uses Vue3&Pinia. Admins: see GHSA-xxvw-45rp-3mj2.",
		"Password: 1Password, vault Ops. token: claude-sonnet-4-5-20250929", "キャッシュキー: v2-linux-amd64-go1.22",
		"The password field is utf8mb4 encoded. Use PBKDF2-SHA256 as the password hash. The password for staging is in Vault.",
		`htpasswd -c .htpasswd deploy01; htpasswd -b FILE USER "$PASSWORD"; net user admin * /add; smbclient -U admin%$PASS`,
		"The secret was rotated in " + generate(14, 40, isHex) + ". Login as admin with 2FA.",
		"keyJsonParser.controller2.initialize, utf8ToUTF16LE and K8sV1PodSpec",
		"Basic authentication, basic usage, Basic Information",
		"kind: Secret\nmetadata:\n  uid: " + generate(9, 32, isHex) + "\nstringData:\n  host: db.internal\n  user: app",
		"A key starts with -----BEGIN RSA PRIVATE" + " KEY----- and is kept in internal/transport/certificates.",
		keyBlock("PRIVATE"+" KEY", "\n...\n"),
		keyBlock("PRIVATE"+" KEY", strings.Repeat(" was refused, and", 20)+" fixed in "+generate(1, 40, isHex)+". It ends with "),
		"mongo is slow" + strings.Repeat(", and so on", 40) + ", so run cargo test -p storage",
		"redis://:@localhost:6379 and mysql://root:@localhost/app have no password",
		"kubectl create configmap app --from-literal=build=" + generate(1, 20, isHex),
		"Never echo secrets2 in CI | use docker login --password-stdin",
		"password_db = open_db(path2), token_api: https://host/oauth2/token",
		keyBlock("CERTIFICATE", "\n"+generate(5, 64, isBase64)+"\n"),
	} {
		got := Find(text)
		if got != nil {
			t.Errorf("Find(%q) = %v, masked as %q", text, got, Mask(text))
		}
	}
}

func TestMaskHidesWhatLooksMadeUp(t *testing.T) {
	for text, want := range map[string]string{
		"sk-ant-" + "api03-example-key-abc123-secret":           Redacted,
		"ghp" + "_" + strings.Repeat("x", 36):                   Redacted,
		"AKIA" + generate(1, 9, isUpperOrDigit) + "EXAMPLE":     Redacted,
		"secret_key=7aB" + generate(2, 30, isAlnum) + "EXAMPLE": "secret_key=" + Redacted,
		"sk-learn-compatible-estimator-interface":               "sk-learn-compatible-estimator-interface",
	} {
		got := Mask(text)
		if got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("password = \"a1" + "b2c3\" Bearer x://a:b@c")
	f.Add("sk-" + generate(1, 30, isAlnum) + " eyJ.. token=")
	f.Add(keyBlock("PRIVATE"+" KEY", generate(2, 30, isBase64)))
	f.Fuzz(func(t *testing.T, text string) {
		found, masked := Find(text), Mask(text)
		if !strings.Contains(masked, Redacted) && masked != text || strings.Count(masked, Redacted) < len(found) {
			t.Errorf("Find gives %v, but Mask gives %q", found, masked)
		}
	})
}

// BenchmarkFind reads a megabyte of source code, beside one regular expression
// for a few of the same secrets, and then texts that are nothing but near misses.
func BenchmarkFind(b *testing.B) {
	megabyte := func(s string) string { return strings.Repeat(s, 1<<20/len(s)) }
	code := megabyte("+\tresponse, err := client.DoWithRetries(ctx, Request{URL: \"https://host/a\", Token: token}) // the cache key\n")
	run := func(name, text string, find func(string)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				find(text)
			}
		})
	}
	peer := regexp.MustCompile(`(?i)(sk-|ghp_|AKIA)\w{16,}|(password|token)\s*[:=]\s*\S{12,}`)
	run("regexp", code, func(s string) { peer.FindAllStringIndex(s, -1) })
	run("code", code, func(s string) { Find(s) })
	for _, miss := range []string{"sk-", "eyJ-", "token=", "token='", "Bearer ", "a://", "= ", "-----BEGIN ", "SG..", "mysql ", "Cookie: a=", "?sig=", "Q~", "httpOnly", "kind: Secret\n", "token=<token", "key ", "_", "token_"} {
		run(miss, megabyte(miss), func(s string) { Find(s) })
	}
}
