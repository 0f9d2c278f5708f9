<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE PubmedArticleSet>
<!-- Invented records, with the traps of real ones. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation Status="MEDLINE">
      <PMID Version="1">101</PMID>
      <DateRevised><Year>2020</Year><Month>05</Month><Day>01</Day></DateRevised>
      <Article>
        <Journal>
          <JournalIssue><Volume>12</Volume><Issue>3</Issue><PubDate><Year>2019</Year><Month>Feb</Month></PubDate></JournalIssue>
          <Title>Journal of invented examples</Title>
          <ISOAbbreviation>J Invent Ex</ISOAbbreviation>
        </Journal>
        <ArticleTitle>Serum Mg<sup>2+</sup> &amp; &#x3b2;-blockers in <i>classic</i> migraine.</ArticleTitle>
        <Pagination><MedlinePgn>45-52</MedlinePgn></Pagination>
        <Abstract>
          <AbstractText Label="METHODS" NlmCategory="METHODS">We gave propranolol
            for 12 weeks.</AbstractText>
          <AbstractText Label="RESULTS">Attacks fell by 40% (p &lt; 0.05).</AbstractText>
          <CopyrightInformation>No rights reserved.</CopyrightInformation>
        </Abstract>
        <AuthorList>
          <Author><LastName>Exämple</LastName><ForeName>Ann B</ForeName><Initials>AB</Initials></Author>
          <Author><CollectiveName>Head and Neck Group</CollectiveName></Author>
        </AuthorList>
        <ArticleDate DateType="Electronic"><Year>2018</Year><Month>12</Month><Day>20</Day></ArticleDate>
      </Article>
      <ChemicalList>
        <Chemical><RegistryNumber>0</RegistryNumber><NameOfSubstance UI="D011433">Propranolol</NameOfSubstance></Chemical>
        <Chemical><RegistryNumber>0</RegistryNumber><NameOfSubstance UI="C076029">olanzapine</NameOfSubstance></Chemical>
      </ChemicalList>
      <CommentsCorrectionsList>
        <CommentsCorrections RefType="CommentIn"><RefSource>Elsewhere</RefSource><PMID Version="1">999</PMID></CommentsCorrections>
      </CommentsCorrectionsList>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D008274" MajorTopicYN="N">Magnesium</DescriptorName></MeshHeading>
        <MeshHeading>
          <DescriptorName UI="D020325" MajorTopicYN="N">Migraine with Aura</DescriptorName>
          <QualifierName UI="Q000188" MajorTopicYN="Y">drug therapy</QualifierName>
        </MeshHeading>
      </MeshHeadingList>
      <OtherAbstract Language="fre"><AbstractText>Une traduction.</AbstractText></OtherAbstract>
      <KeywordList><Keyword>prophylaxis</Keyword></KeywordList>
    </MedlineCitation>
    <PubmedData>
      <ArticleIdList><ArticleId IdType="doi">10.5555/Example_101</ArticleId></ArticleIdList>
      <ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>
    </PubmedData>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">102</PMID>
      <Article>
        <Journal><JournalIssue><PubDate><MedlineDate>1984 Dec-1985 Jan</MedlineDate></PubDate></JournalIssue></Journal>
        <ArticleTitle>Fish oil and blood viscosity.</ArticleTitle>
        <PublicationTypeList><PublicationType UI="D016441">Retracted Publication</PublicationType></PublicationTypeList>
      </Article>
      <MeshHeadingList>
        <MeshHeading><DescriptorName UI="D005395" MajorTopicYN="Y">Fish Oils</DescriptorName></MeshHeading>
        <MeshHeading><DescriptorName UI="D008881" MajorTopicYN="N">Migraine Disorders</DescriptorName></MeshHeading>
      </MeshHeadingList>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedBookArticle>
    <BookDocument>
      <PMID Version="1">103</PMID>
      <Book><BookTitle>A handbook of magnesium</BookTitle><PubDate><Year>2020</Year></PubDate></Book>
    </BookDocument>
  </PubmedBookArticle>
</PubmedArticleSet>
