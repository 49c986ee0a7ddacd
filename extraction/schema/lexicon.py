"""Nouns that tell a column's type when they head its description. Lower case, without accents."""

_ENGLISH = {
    "text": """name title code id identifier reference ref no nr isin sku iban bic swift isbn issn vin ean gtin upc doi
        ssn address street city town country state county province region postcode zip phone telephone mobile fax email
        currency description summary synopsis note comment remark reason purpose subject status type kind category
        class method mode term condition clause law jurisdiction language nationality gender sex colour color brand
        make model version unit company organisation organization firm seller buyer vendor supplier customer client
        person author owner tenant landlord employer employee patient doctor physician manager signatory sender
        recipient party carrier insurer bank agency department role position occupation place location venue port
        origin destination diagnosis plate registration symbol ticker text wording label heading surname initials
        instruction material manufacturer product court judge institution school university issuer holder contact
        incoterm frequency message explanation overview digits account format answer outcome signature string key
        centre center office branch plan scheme group band bracket tier basis option rule policy source channel route
        zone team project agent broker provider carrier merchant shop store business entity applicant borrower lender
        guarantor beneficiary payee payer consignee shipper witness inspector auditor approver specification range""",
    "integer": "count headcount year age rank tally integer mileage odometer attendance occupancy",
    "decimal": """amount total subtotal sum price cost fee charge tax vat gst rate percentage percent ratio rent salary
        wage pay balance deposit discount premium deductible excess interest principal revenue income profit loss
        earnings expense budget commission tip gratuity fare freight surcharge penalty fine refund rebate bonus
        allowance dividend turnover margin weight mass height width depth length area volume distance temperature
        speed pressure density concentration latitude longitude consumption usage quantity qty net gross average mean
        gpa bmi yield duty levy toll copay contribution donation valuation worth money funding compensation price
        proceeds spend sales assets liabilities equity ebitda apr postage diameter thickness voltage factor decimal
        cash capital debt loan mortgage retainer stipend pension royalty subsidy tuition remuneration reimbursement
        payout overtime depreciation amortisation amortization markup arrears damages savings ph humidity altitude
        elevation radius wattage efficiency probability proportion tolerance emissions tonnage acreage footage
        adjustment rounding coinsurance annuity valuation spread surplus deficit shortfall overhead liability""",
    "date": "date day deadline birthday birthdate dob expiry expiration anniversary maturity",
    "datetime": "timestamp datetime moment eta etd",
    "url": "url uri link hyperlink website homepage webpage permalink weblink blog",
    "boolean": "flag indicator checkbox boolean",
    "json": "list array breakdown table json dictionary mapping object",
}
_LIKELY = {
    "decimal": "value payment limit cap score rating reading level share size capacity hours dose credit debit change "
    "coverage shipping stake power energy index",
    "integer": """floor days months weeks years minutes nights pages units pieces seats points pallets cartons boxes
        packages parcels bedrooms bathrooms rooms copies votes visits doses refills licences licenses
        dependants dependents children adults guests passengers""",
    "text": "period duration grade result item service site page",
    "date": "start end commencement renewal termination completion cutoff checkin checkout",
    "datetime": "time arrival departure",
}
# Words that, before a noun that is not known, make a type likely.
_HINTS = {
    "decimal": "annual monthly weekly daily hourly yearly quarterly maximum minimum estimated accrued taxable",
    "url": "online web",
}
SINGULAR = ("details", "species", "series", "premises", "headquarters", "means", "news", "goods", "contents", "works")
# Languages that put the head noun first.
_ROMANCE = {
    "text": """nom nombre nome numero num adresse direccion indirizzo endereco morada code codigo codice devise moneda
        valuta moeda raison razon ragione ville ciudad citta cidade pays pais paese libelle descripcion descrizione
        objet motif motivo mode forma tipo lieu lugar luogo titre titulo nazwa numer adres""",
    "integer": "annee ano anno edad eta idade liczba rok",
    "decimal": """acompte montant importe importo monto valor prix precio prezzo preco taux tasa taxa tasso aliquota
        totale somme suma solde saldo poids peso loyer alquiler salaire salario sueldo stipendio cout coste costo custo
        frais remise descuento sconto desconto tva iva pourcentage porcentaje surface superficie quantite cantidad
        quantita quantidade imponibile impuesto imposta kwota cena wartosc stawka""",
    "date": "fecha data echeance vencimiento scadenza vencimento",
    "url": "lien enlace",
    "json": "liste lista elenco listado",
}
# Languages that put the head noun at the end of a compound.
_ENDINGS = {
    "text": """nummer name naam namn navn adresse anschrift adres wahrung bezeichnung beschreibung omschrijving
        kennzeichen leitzahl zeichen bedingungen grund""",
    "integer": "anzahl aantal antal stuckzahl jahr jaar",
    "decimal": """betrag bedrag belopp belob summe preis prijs pris kosten steuer steuersatz zinssatz gebuhr miete
        gehalt gewicht flache rabatt menge kaution btw mwst moms totaal""",
    "date": "datum dato stichtag geburtstag",
    "datetime": "zeitpunkt zeitstempel tijdstip",
    "url": "webseite internetseite",
    "json": "liste lijst positionen",
}
# Scripts without spaces, or far from the above: the cue may stand anywhere.
_ANYWHERE = {
    "boolean": "是否 かどうか 여부",
    "json": "列表 一覧 список 목록",
    "url": "网址 链接 ссылка сайт",
    "date": "日期 年月日 期限 発行日 期日 дата 날짜",
    "text": "号码 编号 番号 名称 名前 地址 住所 номер название адрес 번호",
    "decimal": "金额 金額 价格 価格 合计 合計 税额 сумма цена стоимость 금액",
    "integer": "数量 人数 количество",
}


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: type_name for type_name, words in table.items() for word in words.split()}


ENGLISH, LIKELY, HINTS = map(_by_word, (_ENGLISH, _LIKELY, _HINTS))
ROMANCE, ENDINGS, ANYWHERE = map(_by_word, (_ROMANCE, _ENDINGS, _ANYWHERE))
