package tasks

import (
	"slices"
	"testing"
)

func TestQuotedParts(t *testing.T) {
	for question, want := range map[string][]string{
		`Is the customer happy?`:                {"Is the customer happy?"},
		`Does it say "payment failed"?`:         {"payment failed"},
		`Is it 'paid' or 'sent'?`:               {"paid", "sent"},
		`Isn't the customers' order paid?`:      {"Isn't the customers' order paid?"},
		`Doesn't it say 'it's paid'?`:           {"it's paid"},
		`Steht da „nicht bezahlt“ oder »offen«`: {"nicht bezahlt", "offen"},
		`Lit-on « échec » ou “payé” ?`:          {"échec", "payé"},
		`「支払い」とありますか`:                           {"支払い"},
	} {
		if got := quotedParts(question); !slices.Equal(got, want) {
			t.Errorf("%s: %q", question, got)
		}
	}
}

func TestSentencesWithWords(t *testing.T) {
	page := proseOf("Thanks! If the payment failed, call us. It is 4.50 € a cup.\nUnpaid\nNot paid\nNot paid\nAsk Dr. Stone today.\n" +
		"Status\nShipped\nDie STRASSE ist ge\u00adsperrt.\nОплата не прошла.\nありがとう。支払いに失敗しました。\n결제가 실패했습니다")
	for phrase, want := range map[string][]string{
		"Payment  FAILED?": {"If the payment failed, call us."},
		"failed call":      {"If the payment failed, call us."},
		"4.50€":            {"It is 4.50 € a cup."},
		"paid":             {"Not paid"},
		"Dr Stone":         {"Ask Dr. Stone today."},
		"status: shipped":  {"Status Shipped"},
		"gesperrt":         {"Die STRASSE ist ge\u00adsperrt."},
		"Straße":           {"Die STRASSE ist ge\u00adsperrt."},
		"оплата":           {"Оплата не прошла."},
		"失敗":               {"支払いに失敗しました。"},
		"결제":               {"결제가 실패했습니다"},
		"failed payment":   nil,
		"4.50 $":           nil,
		"pay":              nil,
		"?":                nil,
	} {
		if got := page.sentencesWith(phrase); !slices.Equal(got, want) {
			t.Errorf("%s: %q", phrase, got)
		}
	}
}
